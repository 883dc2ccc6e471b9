/* Stands mini-gmp, which comes with GMP's source, in for GMP, and adds what the command uses that it lacks. */
#ifndef SKIRMISH_BINDINGS_GMP_H
#define SKIRMISH_BINDINGS_GMP_H

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include <mini-gmp.h>
#include <mini-mpq.h>

#define GMP_LIMB_BITS ((int)(sizeof(mp_limb_t) * CHAR_BIT))

#define FOR_EACH_ARGUMENT(name, Pointer, function) \
  static inline void name(Pointer number, ...) { \
    va_list rest; \
    va_start(rest, number); \
    for (; number; number = va_arg(rest, Pointer)) function(number); \
    va_end(rest); \
  }

FOR_EACH_ARGUMENT(mpz_inits, mpz_ptr, mpz_init)
FOR_EACH_ARGUMENT(mpz_clears, mpz_ptr, mpz_clear)
FOR_EACH_ARGUMENT(mpq_inits, mpq_ptr, mpq_init)
FOR_EACH_ARGUMENT(mpq_clears, mpq_ptr, mpq_clear)

/* Zero has no set bit, for which mpz_scan1 gives the greatest position. */
static inline int mpz_divisible_2exp_p(mpz_srcptr number, mp_bitcnt_t bits) { return mpz_scan1(number, 0) >= bits; }

static inline int mpz_congruent_2exp_p(mpz_srcptr left, mpz_srcptr right, mp_bitcnt_t bits) {
  while (bits > 0 && mpz_tstbit(left, bits - 1) == mpz_tstbit(right, bits - 1)) bits--;
  return bits == 0;
}

/* Both round towards zero, as GMP does, so that a report has the same last digit on every platform. */
static inline double mpz_get_d_2exp(long *exponent, mpz_srcptr number) {
  *exponent = mpz_sgn(number) ? (long)mpz_sizeinbase(number, 2) : 0;
  const long dropped = *exponent > 53 ? *exponent - 53 : 0;
  mpz_t top;
  mpz_init(top);
  mpz_tdiv_q_2exp(top, number, (mp_bitcnt_t)dropped);
  const double mantissa = scalbln(mpz_get_d(top), dropped - *exponent);
  mpz_clear(top);
  return mantissa;
}

#define mpq_get_d truncated_quotient
static inline double truncated_quotient(mpq_srcptr number) {
  const mp_bitcnt_t shift = mpz_sizeinbase(mpq_denref(number), 2) + 53;
  mpz_t scaled;
  mpz_init(scaled);
  mpz_mul_2exp(scaled, mpq_numref(number), shift);
  mpz_tdiv_q(scaled, scaled, mpq_denref(number));
  long exponent;
  const double mantissa = mpz_get_d_2exp(&exponent, scaled);
  mpz_clear(scaled);
  return scalbln(mantissa, exponent - (long)shift);
}

#endif
