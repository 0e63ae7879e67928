interface Held {
  source: string;
  key: string;
  title: string;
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
  exportFile?: string;
}

interface Results {
  "remit.held": { held: Held[]; steps: HeldStep[] };
}
