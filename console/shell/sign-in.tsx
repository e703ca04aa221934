import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useEffect } from "react";
import { queryText } from "../../src/api/client/transport.js";
import { cache, SESSION_KEY } from "../data/cache.js";
import { session } from "../data/http.js";
import { setQuery, usePlace } from "../data/places.js";
import { Button } from "../ui/button.js";
import { Field, textOf } from "../ui/form.js";
import { Failure, Notice } from "../ui/notice.js";
import { useTitle } from "../ui/page.js";

const PROVIDER_ERRORS = new Map([
  ["denied", "Your identity provider did not let you in."],
  ["no_role", "You signed in, but none of your groups has a role here. Ask an admin to add you to one."],
  ["expired", "That sign-in took too long, or began in another browser. Try again."],
  ["provider", "The identity provider could not be used. Try again, or sign in with a token."],
]);

export function SignIn({ oidc, ended }: { oidc: boolean; ended: boolean }): ReactElement {
  useTitle("Sign in");
  const { steps, query } = usePlace();
  const { mutate, error, isPending } = useMutation({
    mutationFn: session.begin,
    onSuccess: (begun) => cache.setQueryData(SESSION_KEY, begun),
  });
  useEffect(() => {
    if (query.token === undefined) return;
    setQuery({ token: undefined });
    mutate(query.token);
  }, [query.token, mutate]);
  const next = steps[0] === "sign-in" ? undefined : location.hash.slice(1) || undefined;

  return (
    <main className="sign-in">
      <form
        className="form card"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(textOf(new FormData(event.currentTarget), "token") ?? "");
        }}
      >
        <img src="./favicon.svg" alt="" width="32" height="32" />
        <h1>Sign in to Rungs</h1>
        {ended && <Notice>Your session has ended.</Notice>}
        <Failure error={error ?? PROVIDER_ERRORS.get(query.error ?? "")} />
        {oidc && (
          <a className="button primary" href={`./v1/session/oidc${queryText({ next })}`}>
            Continue with single sign-on
          </a>
        )}
        <Field label={oidc ? "Or use a token" : "Token"}>
          <input name="token" type="password" required autoComplete="current-password" placeholder="rungs_…" />
        </Field>
        <Button type="submit" look={oidc ? undefined : "primary"} disabled={isPending}>
          Sign in
        </Button>
        <p className="muted">
          An admin can make you one under Tokens, or with <code>rungs token create</code>.
        </p>
      </form>
    </main>
  );
}
