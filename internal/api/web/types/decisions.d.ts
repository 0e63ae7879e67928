interface Recorded {
  id: string;
  paths?: string[];
  time: string;
  cardId: string;
  title: string;
  agent: string;
  caller: string;
  allow: boolean;
  mode: string;
  source: string;
  tool?: string;
  reasons: Cause[];
  warnings?: string[];
}

interface Results {
  "remit.decisions": { decisions: Recorded[]; more: boolean; damaged: number };
}
