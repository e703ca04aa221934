import { type ReactElement, type ReactNode, useEffect } from "react";
import { showUnseen } from "../../src/api/unseen.js";
import { Text } from "./text.js";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${showUnseen(title)} · Rungs`;
  }, [title]);
}

interface PageProps {
  title: string;
  up?: [label: string, href: string];
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, up, about, actions, children }: PageProps): ReactElement {
  useTitle(title);
  return (
    <div className="page">
      <header className="page-head">
        <div>
          {up && (
            <a className="up" href={up[1]}>
              {up[0]}
            </a>
          )}
          <h1>
            <Text>{title}</Text>
          </h1>
          {about && <div className="about">{about}</div>}
        </div>
        {actions && <div className="buttons">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface SectionProps {
  title: string;
  aside?: ReactNode;
  /** For a section inside a pane that has a heading of its own. */
  minor?: boolean;
  children: ReactNode;
}

export function Section({ title, aside, minor, children }: SectionProps): ReactElement {
  const Heading = minor ? "h3" : "h2";
  return (
    <section className="section">
      <header>
        <Heading>{title}</Heading>
        {aside && <div className="muted">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Figure({
  label,
  value,
  children,
}: {
  label: string;
  value: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="figure">
      <span className="muted">{label}</span>
      <strong>{value}</strong>
      <span className="muted">{children}</span>
    </div>
  );
}
