package custom.gate.frozen

import data.remit.gate
import data.remit.lib

deny contains {"message": "this folder is frozen", "fix": "Wait for the release."} if {
	lib.within_any(data.custom.lib.frozen, gate.target)
}
