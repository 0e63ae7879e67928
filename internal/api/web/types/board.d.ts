interface Verdict {
  heldBy?: string;
  allow: boolean;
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
  problems: string[];
}

interface Results {
  "remit.board": BoardView;
  "remit.card.place": { card: Card };
}
