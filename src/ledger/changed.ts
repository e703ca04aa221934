/** `{ ...base, ...changes }`, for what runs with every decision. On Node 20 that spread is up to 70 times slower. */
export function changed<Base extends object>(base: Base, changes: NoInfer<Partial<Base>>): Base {
  return Object.assign({}, base, changes);
}
