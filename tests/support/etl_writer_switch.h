/* Waits with reasons, and wake-ups, for synthetic traces. */
#ifndef TESTS_ETL_WRITER_SWITCH_H
#define TESTS_ETL_WRITER_SWITCH_H

#include "support/etl_writer.h"

/* As etlw_switch(), where the thread that leaves waits for a KWAIT_REASON other than UserRequest.
 */
void etlw_block(struct etlw *w, struct etlw_at at, uint32_t old_tid, uint32_t new_tid,
		unsigned reason);
/* As etlw_ready(), with the thread that was running in the header, and the flag for a DPC. */
void etlw_wake(struct etlw *w, struct etlw_at at, uint32_t tid, uint32_t running_tid, bool by_dpc);

#endif
