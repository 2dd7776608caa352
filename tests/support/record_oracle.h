/* Reads a line both as a record and with jansson alone, and compares the two. */
#ifndef TESTS_RECORD_ORACLE_H
#define TESTS_RECORD_ORACLE_H

#include "base/str.h"

enum oracle_answer { ORACLE_BOTH_ACCEPT, ORACLE_NOT_A_RECORD, ORACLE_DISAGREES };

enum oracle_answer record_against_jansson(struct span line);

#endif
