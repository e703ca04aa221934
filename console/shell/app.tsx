import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useEffect } from "react";
import type { SignIn as Session } from "../../src/api/sign-in.js";
import { cache, SESSION_KEY } from "../data/cache.js";
import { session } from "../data/http.js";
import { IdentityContext } from "../data/identity.js";
import { replacePlace, to, usePlace } from "../data/places.js";
import { Loaded } from "../ui/states.js";
import { Frame } from "./frame.js";
import { SignIn } from "./sign-in.js";

export function App(): ReactElement {
  const read = useQuery({ queryKey: SESSION_KEY, queryFn: session.read });
  return <Loaded read={read}>{(current) => <SignedInOrNot current={current} />}</Loaded>;
}

function SignedInOrNot({ current: { identity, oidc } }: { current: Session }): ReactElement {
  const signingIn = usePlace().steps[0] === "sign-in";
  // A link must not be able to swap someone's session for one of the sender's choosing.
  useEffect(() => {
    if (identity && signingIn) replacePlace(to.ladder());
  }, [identity, signingIn]);
  // What one person has read is not left for the next.
  useEffect(() => {
    if (!identity) cache.removeQueries({ predicate: ({ meta }) => meta !== undefined });
  }, [identity]);
  if (!identity) return <SignIn oidc={oidc} />;
  return (
    <IdentityContext value={identity}>
      <Frame />
    </IdentityContext>
  );
}
