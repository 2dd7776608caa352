/* The block that --entity and --value stand for. It claims every table. */
#ifndef STUDY_NORM_AD_HOC_H
#define STUDY_NORM_AD_HOC_H

#include "stream/config/config.h"

/* Without an entity, each value is one figure. Without values, rows are counted. */
struct block *ad_hoc_new(const char *entity, const struct strlist *values);
void ad_hoc_free(struct block *block); /* or NULL */

#endif
