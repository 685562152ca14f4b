/* The bytes of an entry. */
#include "core/base/result.h"
#include "core/store/store.h"

void ds_entry_move(ds_entry *entry, void *bytes, size_t length)
{
    entry->failed |= length > entry->left || (length > 0 && !bytes);
    if (entry->failed || length == 0)
        return;
    const size_t moved = entry->reading ? fread(bytes, 1, length, entry->file)
                                        : fwrite(bytes, 1, length, entry->file);
    entry->failed = moved != length;
    entry->left -= moved;
    entry->checksum = ds_key_mix(entry->checksum, bytes, moved);
}

size_t ds_entry_count(ds_entry *entry, size_t count, size_t item_size)
{
    uint64_t stored = count;
    ds_entry_move(entry, &stored, sizeof stored);
    entry->failed |= stored > entry->left / ds_max(item_size, 1);
    return entry->failed ? 0 : (size_t)stored;
}

static void table_layout(ds_entry *entry, ds_result *result, size_t index)
{
    ds_table table = entry->reading ? (ds_table){0} : result->tables[index];
    uint8_t type = (uint8_t)table.type;
    uint64_t cols = table.cols;
    ds_entry_move(entry, table.name, sizeof table.name - 1);
    ds_entry_move(entry, &type, sizeof type);
    ds_entry_move(entry, &cols, sizeof cols);
    entry->failed |= type > DS_F64 || cols > UINT32_MAX;
    const size_t row_size = (size_t)cols * ds_type_size((ds_type)type);
    const size_t rows = ds_entry_count(entry, table.rows, row_size);
    if (entry->reading && !entry->failed)
        table.cells = ds_result_add(result, table.name, (ds_type)type, rows, (size_t)cols);
    entry->failed |= !table.cells;
    ds_entry_move(entry, table.cells, rows * row_size);
}

void ds_result_layout(ds_entry *entry, void *result)
{
    const size_t n_tables = ds_entry_count(entry, ((ds_result *)result)->n_tables, 1);
    entry->failed |= n_tables > DS_MAX_TABLES;
    for (size_t i = 0; !entry->failed && i < n_tables; i++)
        table_layout(entry, result, i);
}
