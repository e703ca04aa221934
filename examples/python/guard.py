"""Guards a tool through a Rungs server, with only the standard library.

    RUNGS_URL=http://127.0.0.1:7864 RUNGS_TOKEN=AN-AGENT-TOKEN python3 guard.py
"""

import json
import os
import sys
import urllib.error
import urllib.request
from http.client import HTTPException


class GateError(Exception):
    """The gate gave no verdict, so the tool must not run."""


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would carry the token to wherever a redirect points."""

    def redirect_request(self, *_):
        return None


def post(path, body, wait=0):
    if not (os.environ.get("RUNGS_URL") and os.environ.get("RUNGS_TOKEN")):
        raise GateError("Set RUNGS_URL and RUNGS_TOKEN.")
    request = urllib.request.Request(
        os.environ["RUNGS_URL"].rstrip("/") + path,
        data=json.dumps(body, default=str).encode(),
        headers={"Authorization": "Bearer " + os.environ["RUNGS_TOKEN"], "Content-Type": "application/json"},
    )
    try:
        with urllib.request.build_opener(NoRedirects).open(request, timeout=wait + 30) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise GateError(f"{error.code} {error.read().decode(errors='replace')}") from error
    except (OSError, HTTPException, ValueError) as error:
        raise GateError(str(error)) from error


def report(decision, status, output):
    try:
        post(f"/v1/decisions/{decision['id']}/result", {"status": status, "output": output})
    except GateError as error:
        # The tool has run, so this must not look like a refusal. The decision turns unknown, for a person to settle.
        print(f"The result of {decision['id']} was not recorded: {error}", file=sys.stderr)


def guard(tool, args, *, run, key, wait=25):
    """Returns the decision, and the tool's value if it ran. To resume a hold, call again with the same run and key."""
    call = {"tool": tool.__name__, "args": args, "run": run, "key": key, "wait": wait}
    decision = post("/v1/decisions", call, wait)
    if decision["verdict"] != "execute":
        return decision, None
    try:
        # The reply's arguments, never the caller's own: a reviewer may have edited them.
        value = tool(**decision["args"])
    except Exception as error:
        # After a time-out or a broken connection, the other side may have acted.
        uncertain = isinstance(getattr(error, "reason", error), (TimeoutError, ConnectionError))
        report(decision, "unknown" if uncertain else "failed", repr(error))
        raise
    report(decision, "succeeded", value)
    return decision, value


def issue_refund(amount, currency):
    return f"Refunded {amount} {currency}"


if __name__ == "__main__":
    try:
        decision, value = guard(issue_refund, {"amount": 40, "currency": "USD"}, run="ticket-812", key="call-1")
    except GateError as error:
        sys.exit(f"Not run: {error}")
    print(value if decision["verdict"] == "execute" else f"Not run ({decision['verdict']}): {decision['reason']}")
