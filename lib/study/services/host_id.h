/* A PID, and which of its holders is meant, in one number.
 *
 * Two svchost.exe may have one PID in one run, and different services. The native tables write all
 * but the last as `svchost.exe #7 (1234)`, and their records have "holder":7. The id of any other
 * process is its PID. */
#ifndef STUDY_SERVICES_HOST_ID_H
#define STUDY_SERVICES_HOST_ID_H

#include "stream/record/write.h"

#define HOLDER_MARK " #"

/* Takes a holder's number off such a name, and adds it to the id. */
struct span host_id_take(struct span name, int64_t *id);
void host_id_put(struct strbuf *line, int64_t id); /* as "pid" and perhaps "holder" */
int64_t host_id_of(const struct record *rec, int64_t otherwise);

#endif
