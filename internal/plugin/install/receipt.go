package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/remit/remit/internal/openclaw"

	"github.com/go-json-experiment/json"
)

const (
	receiptFile    = openclaw.RemitDir + "/plugin-install.json"
	receiptVersion = 1
)

// installReceipt is what uninstall cannot tell from the config: how it was before.
type installReceipt struct {
	Version    int      `json:"version"`
	Created    []string `json:"created"`    // keys of the objects and lists that install added
	WasAllowed bool     `json:"wasAllowed"` // plugins.allow already named remit
	NewConfig  bool     `json:"newConfig"`  // there was no config file
}

func readReceipt(state openclaw.State) (receipt installReceipt, err error) {
	data, err := os.ReadFile(state.Path(receiptFile))
	if errors.Is(err, fs.ErrNotExist) {
		return receipt, nil
	} else if err != nil {
		return receipt, err
	}
	if json.Unmarshal(data, &receipt, openclaw.LenientJSON) != nil || receipt.Version != receiptVersion {
		return receipt, fmt.Errorf("%s is damaged or from a newer remit; it is safe to delete", state.Path(receiptFile))
	}
	return receipt, nil
}
