interface Task {
  taskId: string;
  label?: string;
  task: string;
  runtime: string;
  status: string;
  parentFlowId?: string;
  error?: string;
  progressSummary?: string;
  terminalSummary?: string;
}
interface ShownTask extends Task {
  shownStatus: string;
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
  terminal: boolean;
  cancelling: boolean;
  cancelRequestedAt?: number;
  tasks: ShownTask[];
  taskSummary: { total: number; active: number };
}
interface FlowFinding {
  kind: string;
  severity: string;
  code: string;
  detail: string;
  token: string;
  flow?: Pick<Flow, "goal">;
  task?: Task;
}

interface Results {
  "tasks.flow.list": { flows: Flow[] };
  "tasks.flow.cancel": { applied: boolean; code?: string; message?: string; current?: Pick<Flow, "status"> };
  "tasks.audit": { findings: FlowFinding[]; count: number };
}
