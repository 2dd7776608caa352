/* When packets were lost, for the patterns whose findings that explains. */
#ifndef TRACE_DIAGNOSE_PACKET_LOSS_H
#define TRACE_DIAGNOSE_PACKET_LOSS_H

#include "trace/diagnose/stretch.h"

/* Fills a zeroed list with the stretches of every packet_loss finding, in no order. */
void packet_loss_list(struct stretches *all, const struct exam *exam);
bool packet_loss_explains(const struct stretches *loss, const struct timeline_span *span);

#endif
