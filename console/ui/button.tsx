import type { ComponentProps, ReactElement } from "react";
import { useKeys } from "./keys.js";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  look?: "primary" | "danger" | "quiet";
  onClick?: () => void;
  /** The key that presses it. */
  hotkey?: string;
}

export function Button({ look, hotkey, onClick, children, ...rest }: Props): ReactElement {
  return (
    <button
      type="button"
      className={`button ${look ?? ""}`}
      aria-keyshortcuts={hotkey}
      onClick={() => onClick?.()}
      {...rest}
    >
      {children}
      {hotkey && <Hotkey name={hotkey} onPress={rest.disabled ? undefined : onClick} />}
    </button>
  );
}

function Hotkey({ name, onPress }: { name: string; onPress?: () => void }): ReactElement {
  useKeys({ [name]: onPress });
  return (
    <span aria-hidden="true" className="hotkey">
      <kbd>{name.toUpperCase()}</kbd>
    </span>
  );
}
