import { TAIL } from "../../stats/binomial.js";
import type { Curve, Line, Points } from "../../stats/failure-curve.js";
import { crossing, fitFalling, type NoFit } from "./fit.js";
import { eachReliability, type Horizon, type Horizons, RELIABILITIES } from "./report.js";
import type { Sample } from "./sample.js";

/** One curve's fit to a sample, and its fits to the draws from that sample. */
export class Bootstrap {
  private readonly fits: (Line | NoFit)[] = [];

  constructor(
    private readonly curve: Curve,
    readonly line: Line,
    private readonly sample: Sample,
  ) {}

  add(draw: Points): void {
    this.fits.push(fitFalling(this.curve, draw, this.line));
  }

  get unfitted(): number {
    return this.fits.filter((fit) => "cause" in fit).length;
  }

  horizons(): Horizons {
    return eachReliability((success) => this.horizon(success));
  }

  /**
   * Dropping the draws that no curve fits would drop the extreme ones. Each counts instead as the shortest horizon that
   * it allows for the lower end, and as the longest for the upper. With no slope, nothing holds up a horizon above 50%.
   */
  private horizon(success: number): Horizon {
    const { curve, fits, sample } = this;
    const sorted = (otherwise: (fit: NoFit) => number): Float64Array =>
      Float64Array.from(fits, (fit) => ("cause" in fit ? otherwise(fit) : crossing(curve, fit, success))).sort();
    const rank = Math.max(1, Math.floor(TAIL * (fits.length + 1)));
    const lows = sorted(({ low }) => (success === RELIABILITIES.p50 ? low : Number.NEGATIVE_INFINITY));
    const low = lows[rank - 1] as number;
    const high = sorted((fit) => fit.high).at(-rank) as number;
    const estimate = crossing(curve, this.line, success);

    const { x } = sample.points;
    const beyond = (at: number): boolean => at < (x[0] as number) || at > (x.at(-1) as number);
    const minutes = (at: number): number => 2 ** (at + sample.centre);
    return {
      minutes: minutes(estimate),
      low: Number.isFinite(low) ? minutes(low) : null,
      high: Number.isFinite(high) ? minutes(high) : null,
      beyond_data: { minutes: beyond(estimate), low: beyond(low), high: beyond(high) },
    };
  }
}
