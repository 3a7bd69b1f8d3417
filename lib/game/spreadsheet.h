/* Text for a CSV file that a spreadsheet will open. */
#pragma once

#include <stdio.h>

/* Writes one cell so that no spreadsheet runs it as a formula, or turns it into a number or date.
 */
void lw_csv_write_text(FILE *out, const char *text);
