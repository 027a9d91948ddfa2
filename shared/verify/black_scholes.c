/* The CPU's answer, in doubles and by other formulas than the kernel's. The functions are written
 * out, since libm would be loaded at every start for this one use. */
#include "shared/verify/verify.h"

enum { TERMS = 200 };

#define PRECISION 1e-17
#define ROOT_OF_TWO_PI 2.5066282746310002

static double exponential(double x)
{
    if (x < 0)
        return 1 / exponential(-x);
    double sum = 1;
    double term = 1;
    for (int n = 1; n < TERMS && term > sum * PRECISION; n++) {
        term *= x / n;
        sum += term;
    }
    return sum;
}

static double logarithm(double x)
{
    double ratio = (x - 1) / (x + 1);
    double power = ratio;
    double sum = 0;
    for (int n = 1; n < 2 * TERMS && power * power > PRECISION * PRECISION; n += 2) {
        sum += power / n;
        power *= ratio * ratio;
    }
    return 2 * sum;
}

static double normal_cdf(double x)
{
    enum { FAR = 8 };
    if (x < -FAR || x > FAR)
        return x < 0 ? 0 : 1;
    double sum = x;
    double term = x;
    for (int n = 3; n < 2 * TERMS && term * term > sum * sum * PRECISION * PRECISION; n += 2) {
        term *= x * x / n;
        sum += term;
    }
    return 0.5 + sum * exponential(-x * x / 2) / ROOT_OF_TWO_PI;
}

OptionPrices black_scholes(OptionTerms option, double rate, double volatility)
{
    double spread = volatility * exponential(logarithm(option.years) / 2);
    double discounted = option.strike * exponential(-rate * option.years);
    double d1 = logarithm(option.spot / discounted) / spread + spread / 2;
    double d2 = d1 - spread;
    return (OptionPrices){(float)(option.spot * normal_cdf(d1) - discounted * normal_cdf(d2)),
                          (float)(discounted * normal_cdf(-d2) - option.spot * normal_cdf(-d1))};
}
