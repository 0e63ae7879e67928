package input

// Dispatch describes a start that remit's own dispatcher would ask of the Gateway.
type Dispatch struct {
	// False when anyone else asks for the verdict. The other fields are then empty.
	Asked bool `json:"asked"`
	// Why the dispatcher cannot load the card; empty when it can.
	Damage   string `json:"damage"`
	Archived bool   `json:"archived"`
	// The card's status as stored.
	Status string `json:"status"`
	// The status that it has once its schedule and its parents are taken into account.
	SettledStatus string `json:"settledStatus"`
	HasParents    bool   `json:"hasParents"`
	// True when the Gateway can be given only a whole board, and no single card.
	OnlyBoards bool `json:"onlyBoards"`
	// The provider/model that was asked for; empty for the agent's own.
	Model string `json:"model"`
	// The models that the agent may be switched to, with aliases resolved. Empty allows any.
	AllowedModels []string `json:"allowedModels"`
	// Where that list is in the config.
	AllowedModelsKey string `json:"allowedModelsKey"`
}
