package remit.access_test

import data.remit.access

test_an_authority_within_another if {
	folder := access.restricted(["/ws"], true)
	access.within_authority(folder, access.everything)
	access.within_authority(access.restricted(["/ws/a"], false), folder)
	not access.within_authority(access.everything, folder)
	not access.within_authority(access.restricted(["/ws/a", "/srv"], true), folder)
	not access.within_authority(folder, access.restricted(["/ws"], false))
}
