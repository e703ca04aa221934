import { context, type Span, SpanStatusCode, type Tracer, type TracerProvider, trace } from "@opentelemetry/api";
import type { Decision } from "../api/decisions.js";
import { RungsError } from "../api/errors.js";
import { ON_VERDICT } from "../api/guard.js";
import type { Agent, GuardCallOptions, GuardOptions, Rungs } from "../api/rungs.js";
import { DECISION_SPAN, SCOPE, spanAttributes, TOOL_CALL_ID } from "../api/telemetry.js";

export interface TracingOptions {
  /** Default: the global one. */
  tracerProvider?: TracerProvider;
}

/** The same handle, whose agents emit a span for each verdict, as a child of the active span. */
export function traced<Handle extends Rungs>(rungs: Handle, options: TracingOptions = {}): Handle {
  const tracer = (options.tracerProvider ?? trace).getTracer(SCOPE);
  const agent: Rungs["agent"] = (...named) => tracedAgent(rungs.agent(...named), tracer);
  const { as } = rungs as { as?: (identity: never) => Rungs };
  return { ...rungs, agent, ...(as && { as: (identity: never) => traced(as(identity), options) }) };
}

function tracedAgent(agent: Agent, tracer: Tracer): Agent {
  /** The span ends with the verdict. What the tool then does, or throws, is not the gate's. */
  async function spanned<Result>(ask: (span: Span, end: (decision: Decision) => void) => Promise<Result>) {
    const span = tracer.startSpan(DECISION_SPAN);
    try {
      return await ask(span, (decision) => span.setAttributes(spanAttributes(decision)).end());
    } catch (error) {
      if (span.isRecording()) {
        // Not its message, which may quote an argument.
        span.setAttribute("error.type", error instanceof RungsError ? error.code : "_OTHER");
        span.setStatus({ code: SpanStatusCode.ERROR }).end();
      }
      throw error;
    }
  }

  return {
    ...agent,
    decide: (call, options) =>
      spanned(async (span, end) => {
        // A framework asks before it opens the tool's span, so only this tells a receiver that they are one call.
        const id: string | undefined = Object(options)[TOOL_CALL_ID];
        if (id !== undefined) span.setAttribute("gen_ai.tool.call.id", id);
        const decision = await agent.decide(call, options);
        end(decision);
        return decision;
      }),
    guard<Input, Args extends object, Value>(
      tool: string,
      run: (args: Args) => Value,
      options?: GuardOptions<Input, Args>,
    ) {
      const guard = (body: (args: Args) => Value) => agent.guard(tool, body, options as GuardOptions<Input, Args>);
      // Refuses a wrong name or tool now, as an untraced guard does.
      guard(run);
      return (input: Input, call?: GuardCallOptions) =>
        spanned((span, end) => {
          // The tool's own spans hang below the decision's, which tells a receiver that they are one call.
          const below = trace.setSpan(context.active(), span);
          const told = { ...call, [ON_VERDICT]: end };
          return guard((args) => context.with(below, () => run(args)))(input, told);
        });
    },
  };
}
