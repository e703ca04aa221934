import { AUTHZEN } from "./authzen.js";
import { OTLP } from "./otlp.js";
import type { Protocol } from "./protocol.js";

export const PROTOCOLS: Protocol[] = [OTLP, AUTHZEN];
