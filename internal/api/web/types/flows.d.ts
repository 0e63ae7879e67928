interface Task {
  taskId: string;
  label?: string;
  task: string;
  runtime: string;
  status: string;
  error?: string;
  progressSummary?: string;
  terminalSummary?: string;
}
interface Flow {
  flowId: string;
  goal: string;
  status: string;
  syncMode: string;
  ownerKey: string;
  controllerId?: string;
  currentStep?: string;
  blockedSummary?: string;
  revision: number;
  updatedAt: number;
  endedAt?: number;
  cancelRequestedAt?: number;
  tasks: Task[];
  taskSummary: { total: number; active: number };
}
interface FlowFinding {
  kind: string;
  severity: string;
  code: string;
  detail: string;
  token: string;
}

interface Results {
  "tasks.flow.list": { flows: Flow[] };
  "tasks.flow.cancel": { applied: boolean; message?: string };
  "tasks.audit": { findings: FlowFinding[]; count: number };
}
