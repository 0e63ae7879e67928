interface Recorded {
  id: string;
  paths?: string[];
  time: string;
  cardId: string;
  title: string;
  agent: string;
  caller: string;
  sessionKey: string;
  verdict: string;
  source: string;
  tool?: string;
  reasons: (Cause & { fix?: string })[];
  steps?: Step[];
  warnings?: string[];
}

interface Results {
  "remit.decisions": { decisions: Recorded[]; more: boolean; damaged: number };
}
