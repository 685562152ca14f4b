/* Text and data inside XML and HTML. */
#ifndef DS_REPORT_MARKUP_H
#define DS_REPORT_MARKUP_H

#include "core/base/text.h"

/* Appends users' text so that it stays text, between tags or in a quoted attribute. */
void ds_append_markup(ds_text *out, const char *raw);

void ds_append_base64(ds_text *out, const char *bytes, size_t length);

#endif
