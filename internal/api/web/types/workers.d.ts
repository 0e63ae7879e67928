interface SessionState {
  key: string;
  state: string;
  problem?: string;
  run?: { taskId: string; status: string; observedAt: number };
}
interface Outcome {
  cardId: string;
  title: string;
  outcome: string;
  reasons?: Reason[];
  warnings?: Reason[];
  waitingFor?: { message: string };
  unconfirmed?: boolean;
}
interface Pass {
  outcomes: Outcome[];
  promoted: Card[];
  reclaimed: Card[];
  blocked: Card[];
  gatewayUnavailable?: boolean;
  dryRun?: boolean;
  problem?: string;
}

interface Results {
  "remit.card.takeBack": { card: Card; aborted: boolean };
  "remit.card.session": { session: SessionState | null };
  "remit.card.run": Outcome;
  "remit.card.open": { card: Card };
  "remit.card.stop": { card: Card; aborted: boolean };
  "remit.gateway": { available: boolean; version?: string; problem?: string };
  "remit.dispatch": Pass;
  "remit.dispatch.preview": Pass;
}
