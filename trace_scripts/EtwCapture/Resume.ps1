# The scheduled task of a campaign runs this at each sign-in.
Import-Module (Join-Path $PSScriptRoot 'EtwCapture.psm1')
exit (Resume-Campaign)
