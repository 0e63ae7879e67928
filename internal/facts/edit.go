package facts

import "github.com/remit/remit/policy"

// Edit says what a caller may do to a card's workspace and authority, outside a dispatch.
type Edit struct {
	// Caller is the caller's own authority, which a new card gets.
	Caller policy.Authority `json:"caller"`
	// Reaches is true when the card's folder lies inside that authority.
	Reaches bool `json:"reaches"`
	// Narrows is true when changing the card's instructions replaces its authority with Narrowed.
	Narrows  bool             `json:"narrows"`
	Narrowed policy.Authority `json:"narrowed"`
	// Saved is the card's authority once the caller has set its workspace. Only an admin widens it.
	Saved policy.Authority `json:"saved"`
	// SavedReaches is true when the card's folder lies inside Saved.
	SavedReaches bool `json:"savedReaches"`
	// Exceeds is true when the caller's authority allows something that the card's stored one does not.
	Exceeds bool `json:"exceeds"`
	// Widens is true when Saved does.
	Widens bool `json:"widens"`
}
