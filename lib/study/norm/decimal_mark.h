/* Which mark is a table's decimal mark. */
#ifndef STUDY_NORM_DECIMAL_MARK_H
#define STUDY_NORM_DECIMAL_MARK_H

#include "study/norm/sheet.h"

/* Sets sheet->mark, or leaves it 0 if nothing decides. In this order:
 * a figure that has only one reading (1,5 or 1.234,5); given, unless it is 0; the units in the
 * headers; such a figure in any other column of numbers.
 * The columns of figures are those with a unit and those set in measured, which may be NULL. */
int decimal_mark_decide(struct sheet *sheet, const bool *measured, char given, struct err *err);

#endif
