interface Held {
  source: string;
  key: string;
  id: string;
  code: string;
  reason: string;
  file: string;
  size: number;
  differences: { field: string; current: string; legacy: string }[];
}
interface HeldStep {
  name: string;
  command: string;
  otherwise?: string;
}

interface Results {
  "remit.held": { held: Held[]; steps: HeldStep[] };
}
