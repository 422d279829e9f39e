#pragma once

/* Seconds since some fixed moment; never runs backward. */
double clock_now_s(void);

/* The processor time that all of this process's threads have used. */
double clock_cpu_s(void);
