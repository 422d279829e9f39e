/* Lines for the user on standard error. Their text is made safe to print. */
#pragma once

void print_note(const char *text);
void print_warning(const char *text);
