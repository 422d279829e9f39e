#include "base/decimal.h"

#include <math.h>
#include <stdio.h>

Decimal decimal_of(double number, double resolution) {
    Decimal decimal = {"0"};
    resolution = resolution > 0 && isfinite(resolution) ? resolution : fabs(number) * 1e-5;
    if (isfinite(number) && resolution > 1e-300) {
        const double step = pow(10, floor(log10(resolution) + 1e-9));
        snprintf(decimal.text, sizeof decimal.text, "%.15g", round(number / step) * step + 0.0);
    }
    return decimal;
}

double round_number_below(double number) {
    const double power = pow(10, floor(log10(number) + 1e-9));
    return power * (number >= 5 * power ? 5 : number >= 2 * power ? 2 : 1);
}
