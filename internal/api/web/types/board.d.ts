interface Verdict {
  heldBy?: string;
  allow: boolean;
  word?: string;
  reasons?: Cause[];
  warnings?: Cause[];
  problem?: string;
}

interface CardHead {
  id: string;
  title: string;
  notes?: string;
  status: string;
  priority: string;
  labels: string[];
  agentId?: string;
  updatedAt: number;
}

interface Tile extends CardHead {
  boardId: string;
  scheduledAt?: number;
  archived?: boolean;
  comments?: number;
  diagnostics?: number;
  holds?: Record<string, string>;
  verdict: Verdict;
}

/** Every text on a tile. One that it does not show is empty. */
interface Face {
  title: string;
  priority: string;
  agent: string;
  board: string;
  labels: string[];
  comments: string;
  diagnostics: string;
  hold: string;
  ruling: string;
  heldBy: string;
  code: string;
  message: string;
}

/** Where a card is shown, which the board as it was read may not say yet. */
interface Placement {
  id: string;
  status: string;
  /** The card that is to follow it. Without one it goes last. */
  beforeId?: string;
  /** Once the place is stored, the card's version that has it. */
  storedAt?: number;
}

interface Board {
  id: string;
  name?: string;
  archivedAt?: number;
  active: number;
  archived: number;
}
interface BoardView {
  cards: Tile[];
  boards: Board[];
  agents: { id: string; workspace: string }[];
  judgedAs: string;
  observing?: boolean;
  problems: string[];
}

interface Results {
  "remit.board": BoardView;
  "remit.card.place": { card: Card };
}
