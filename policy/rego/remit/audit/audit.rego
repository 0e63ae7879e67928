# METADATA
# title: The access review
# schemas:
#   - input: schema.audit.data
package remit.audit

findings := set()
