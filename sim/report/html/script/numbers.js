// Numbers in prose and on axes.

export const grouped = (number) => number.toLocaleString("en-GB", { maximumFractionDigits: 2 });

export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

export const hex = (address) => `0x${address.toString(16)}`;

/** About `count` round whole numbers between `low` and `high`. */
export function linearTicks(low, high, count) {
  const rough = Math.max((high - low) / Math.max(count, 1), 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
  const ticks = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) ticks.push(tick + 0);
  return ticks;
}

/** At most `count` powers of `base` between `low` and `high`, or finer ticks where those are few. */
export function powerTicks(low, high, count, base) {
  if (high < low * base) return linearTicks(low, high, count);
  const multiplesOfPowers = (factors) => {
    const ticks = [];
    for (let power = 1; power <= high; power *= base) ticks.push(...factors.map((f) => f * power));
    return ticks.filter((tick) => tick >= low && tick <= high);
  };
  const fine = multiplesOfPowers([1, 2, 5]);
  if (base === 10 && fine.length <= count + 2) return fine;
  const powers = multiplesOfPowers([1]);
  const every = Math.ceil(powers.length / Math.max(count, 1));
  return powers.filter((_, index) => index % every === 0);
}
