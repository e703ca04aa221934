/** Made-up council figures, for the paper to report. */

export interface Story {
  id: string;
  section: string;
  sources: string[];
}

export interface Article extends Story {
  body: string;
}

const SECTIONS = ["transport", "schools", "health", "parks", "housing"];
const COUNTS = [
  "visits",
  "calls",
  "letters",
  "repairs",
  "bookings",
  "complaints",
  "refunds",
  "inspections",
  "permits",
  "closures",
];

export function storiesOf(day: number, count: number): Story[] {
  return Array.from({ length: count }, (_, place) => {
    const section = SECTIONS[place % SECTIONS.length] as string;
    const sources = COUNTS.map(
      (what, line) => `The ${section} office logged ${100 + ((day * 331 + place * 17 + line * 53) % 800)} ${what}.`,
    );
    return { id: `day-${day}-story-${place + 1}`, section, sources };
  });
}
