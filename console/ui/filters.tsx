import { Search } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { showUnseen } from "../../src/api/unseen.js";
import { setQuery, usePlace } from "../data/places.js";
import { useKeys } from "./keys.js";

const TYPING_PAUSE_MS = 250;

export function SearchBox({ label }: { label: string }): ReactElement {
  const { search = "" } = usePlace().query;
  const [typed, setTyped] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => input.current?.focus() });
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => {
      setQuery({ search: typed || undefined });
      setTyped(null);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <label className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={typed ?? search}
        onChange={({ target }) => setTyped(target.value)}
      />
    </label>
  );
}

/** A filter that is kept in the address under `name`. */
export function Choice({
  name,
  all,
  options,
}: {
  name: string;
  all: string;
  options: [value: string, label: string][];
}): ReactElement {
  const { query } = usePlace();
  return (
    <select
      aria-label={`Filter by ${name}`}
      value={query[name] ?? ""}
      onChange={({ target }) => setQuery({ [name]: target.value || undefined })}
    >
      <option value="">{all}</option>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {showUnseen(label)}
        </option>
      ))}
    </select>
  );
}
