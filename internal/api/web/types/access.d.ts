interface Subject {
  kind: string;
  id: string;
  name?: string;
}
interface Finding {
  code: string;
  severity: string;
  subject: Subject;
  path?: string;
  message: string;
  fix: string;
  suppression?: { reason: string; expires: string };
}
interface Access {
  path: string;
  writable: boolean;
  writableBelow?: boolean;
  except?: string[];
  exceptProtected?: string;
  holder: Subject;
  via: string;
  seen: string;
  route?: { to: Subject; by: string }[];
}
interface Review {
  findings: Finding[];
  access: Access[];
  protected?: Record<string, string[]>;
  evidence: {
    path?: string;
    routes?: string;
    partial: boolean;
    notSeen: string[];
    grants?: { counted: boolean; reason?: string };
  };
}

interface Results {
  "remit.audit": Review;
}
