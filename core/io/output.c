#include "core/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static ds_status cannot_write(const char *name, ds_task *task)
{
    return ds_fail(task, DS_EIO, "cannot write %s: %s", name, strerror(errno ? errno : EIO));
}

/* Not mkstemp: results should have the permissions that the umask and the folder give. */
ds_status ds_output_open(ds_output *output, const char *path, ds_task *task)
{
    *output = (ds_output){.path = strdup(path)};
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash + 1 - path) : 0;
    for (unsigned attempt = 0; !output->file; attempt++) {
        ds_text name = {0};
        ds_text_printf(&name, "%.*s.%.100s.%ld-%u.part", folder_length, path, path + folder_length,
                       (long)getpid(), attempt);
        if (name.failed || !output->path) {
            ds_text_free(&name);
            return ds_no_memory(task, "a file name");
        }
        if ((output->file = fopen(name.bytes, "wxe"))) {
            output->temporary = name.bytes;
            break;
        }
        const ds_status status = errno == EEXIST ? DS_OK : cannot_write(path, task);
        ds_text_free(&name);
        DS_TRY(status);
    }
    return DS_OK;
}

ds_status ds_stream_check(FILE *file, const char *name, ds_task *task)
{
    return fflush(file) != 0 || ferror(file) ? cannot_write(name, task) : DS_OK;
}

ds_status ds_output_close(ds_output *output, ds_task *task)
{
    ds_status status = ds_stream_check(output->file, output->path, task);
    if (fclose(output->file) != 0 && status == DS_OK)
        status = cannot_write(output->path, task);
    output->file = NULL;
    return status;
}

/* Network file systems often lack RENAME_NOREPLACE; there the test and the move are two steps. */
static int rename_to_new(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    struct stat facts;
    if (lstat(to, &facts) != 0)
        return rename(from, to);
    errno = EEXIST;
    return -1;
}

ds_status ds_output_publish(ds_output *output, bool replace, ds_task *task)
{
    if ((replace ? rename : rename_to_new)(output->temporary, output->path) != 0)
        return cannot_write(output->path, task);
    free(output->temporary);
    output->temporary = NULL;
    return DS_OK;
}

void ds_output_free(ds_output *output)
{
    if (output->file)
        fclose(output->file);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (ds_output){0};
}
