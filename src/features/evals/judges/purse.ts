/** What a cycle has spent, kept where its other runs see it. */
export interface Account {
  /** Adds `amount` unless the total would pass `limit`. */
  charge(amount: number, limit: number | null): boolean;
  spent(): number;
}

export interface Purse {
  /** Sets `worst` aside, and gives the function that turns it into the real cost. Null when the budget lacks it. */
  reserve(worst: number): Promise<((cost: number) => void) | null>;
}

/** The worst case is charged before a request leaves, so it stays charged if the process dies. */
export function openPurse(account: Account, budget: number | null): Purse {
  const held = new Set<{ worst: number }>();
  const waiting: (() => void)[] = [];
  return {
    async reserve(worst) {
      while (!account.charge(worst, budget)) {
        const refundable = [...held].reduce((sum, hold) => sum + hold.worst, 0);
        if (held.size === 0 || account.spent() - refundable + worst > (budget ?? Infinity)) return null;
        await new Promise<void>((wake) => waiting.push(wake));
      }
      const hold = { worst };
      held.add(hold);
      return (cost) => {
        held.delete(hold);
        for (const wake of waiting.splice(0)) wake();
        account.charge(cost - worst, null);
      };
    },
  };
}
