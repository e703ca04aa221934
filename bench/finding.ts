/** One measurement of `npm run bench`, against its target. */
export interface Finding {
  name: string;
  measured: string;
  target: string;
  met: boolean;
}
