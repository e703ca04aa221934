import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useEffect, useState } from "react";
import type { SignIn as Session } from "../../src/api/sign-in.js";
import { cache, SESSION_KEY } from "../data/cache.js";
import { session } from "../data/http.js";
import { IdentityContext } from "../data/identity.js";
import { replacePlace, to, usePlace } from "../data/places.js";
import { Loaded } from "../ui/states.js";
import { toast } from "../ui/toasts.js";
import { Frame } from "./frame.js";
import { SignIn } from "./sign-in.js";

export function App(): ReactElement {
  const read = useQuery({ queryKey: SESSION_KEY, queryFn: session.read });
  return <Loaded read={read}>{(current) => <SignedInOrNot current={current} />}</Loaded>;
}

function SignedInOrNot({ current: { identity, oidc } }: { current: Session }): ReactElement {
  const {
    steps,
    query: { token },
  } = usePlace();
  const signingIn = steps[0] === "sign-in";
  const [wasSignedIn, setWasSignedIn] = useState(false);
  if (identity && !wasSignedIn) setWasSignedIn(true);
  // A link must not be able to swap someone's session for one of the sender's choosing.
  useEffect(() => {
    if (!identity || !signingIn) return;
    if (token) toast(`You are already signed in as ${identity.name}. Sign out first to use that link.`);
    replacePlace(to.ladder());
  }, [identity, signingIn, token]);
  // What one person has read is not left for the next.
  useEffect(() => {
    if (!identity) cache.removeQueries({ predicate: ({ meta }) => meta !== undefined });
  }, [identity]);
  if (!identity) return <SignIn oidc={oidc} ended={wasSignedIn} />;
  return (
    <IdentityContext value={identity}>
      <Frame />
    </IdentityContext>
  );
}
