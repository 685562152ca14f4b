#include "core/io/writers.h"

#include "core/io/write_bed.h"

#include <string.h>
#include <strings.h>

static const ds_genotype_writer writers[] = {
    {{{".bed", ds_write_bed, false}, {".bim", ds_write_bim, false}, {".fam", ds_write_fam, false}}},
    {{{".vcf.gz", ds_write_vcf_gz, false}, {".vcf.gz.pops.tsv", ds_write_vcf_pops, true}}},
    {{{".vcf", ds_write_vcf, false}, {".vcf.pops.tsv", ds_write_vcf_pops, true}}},
    {{{".geno", ds_write_geno, false},
      {".snp", ds_write_snp, false},
      {".ind", ds_write_ind, false}}},
    {{{".str", ds_write_structure, false}, {".str.pops.tsv", ds_write_structure_pops, true}}},
};

const char *ds_writer_extension(size_t index)
{
    return index < DS_COUNT(writers) ? writers[index].files[0].extension : NULL;
}

const ds_genotype_writer *ds_writer_for(const char *path)
{
    const size_t length = strlen(path);
    for (size_t w = 0; w < DS_COUNT(writers); w++) {
        const char *extension = ds_writer_extension(w);
        const size_t n = strlen(extension);
        if (length > n && strcasecmp(path + length - n, extension) == 0)
            return &writers[w];
    }
    return NULL;
}
