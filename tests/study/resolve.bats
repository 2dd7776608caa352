load ../helpers
load ../stream/records

@test "each run is resolved with its own PIDs, wherever its services stand in the stream" {
	{
		sample A Run1 svchost.exe 1 10
		service A Run1 10 wuauserv,BITS,bits
		service A Run2 10 CDPUserSvc_4a1f2,Foo_1234,Bar_123456789
		sample A Run2 SVCHOST.EXE 2 10
		sample A Run2 svchost.exe 3 11
		sample A Run2 lsass.exe 4 10
	} | svc-resolve >out
	same "$(pick sample '"\(.value) \(.entity)"' <out | sort)" '1 svchost (BITS, wuauserv)
2 svchost (Bar_123456789, CDPUserSvc, Foo_1234)
3 svchost (unresolved)
4 lsass.exe'
}

@test "presence: exact, regrouped, absent and unknown" {
	{
		service Exact Run1 1 Other && service Exact Run2 1 Dhcp,Dns
		service Split Run1 1 Dhcp && service Split Run1 2 Dns
		service Without Run1 1 Other
		sample NoData Run1 svchost.exe 1 1
	} | svc-resolve 2>err >out
	same "$(pick group 'select(.entity == "svchost (Dhcp, Dns)") | [.services, .presence]' <out)" \
		'[["Dhcp","Dns"],{"Exact":"exact","NoData":"unknown","Split":"regrouped","Without":"absent"}]'
	same "$(pick sample .entity <out)" svchost.exe
	has "$(cat err)" 'General/NoData/Run1 keeps its svchost.exe'
}

@test "without any service data nothing changes, and there is no warning" {
	sample A Run1 svchost.exe 1 10 >in
	svc-resolve in 2>&1 | cmp - in
}

@test "a scenario's table serves a run only if it knows 90% of its PIDs, and never a snapshot" {
	{
		for pid in 1 2 3 4 5 6 7 8 9; do service A shared $pid "S$pid"; done
		for pid in 1 2 3 4 5 6 7 8 9 10; do sample A Run1 svchost.exe 1 $pid; done
		for pid in 2 3 4 5 6 7 8 9 10 11; do sample A Run2 svchost.exe 1 $pid; done
		sample A Run1 svchost.exe 1 1 ram_private
	} | svc-resolve 2>err >out
	same "$(pick sample 'select(.pid == 2) | "\(.run) \(.entity)"' <out)" $'Run1 svchost (S2)\nRun2 svchost.exe'
	same "$(pick sample 'select(.metric == "ram_private") | .entity' <out)" svchost.exe
	has "$(cat err)" 'under 90%'
}

@test "svchost.enabled: false leaves svchost.exe alone" {
	echo 'svchost: {enabled: false}' >cfg.yaml
	{ service A Run1 1 Dhcp && sample A Run1 svchost.exe 1 1; } | svc-resolve -c cfg.yaml >out
	same "$(pick sample .entity <out)$(pick group . <out)" svchost.exe
}

@test "a name that RAMMap cut short is restored by PID" {
	{
		sample A Run1 MicrosoftEdgeU 1 5 ram_private && sample A Run1 MicrosoftEdgeUpdate.exe 9 5
		sample A Run1 MicrosoftEdgeU 2 6 ram_private && sample A Run1 MicrosoftEdgeUi.exe 9 6
		sample A Run1 MicrosoftEdgeU 3 7 ram_private
		sample A Run1 StartMenuExperi 4 8 ram_private && sample A Run1 StartMenuExperienceHost.exe 9 8
		sample A Run2 StartMenuExperi 5 9 ram_private && sample A Run2 SomethingElseEntirely.exe 9 9
	} | svc-resolve >out
	same "$(pick sample 'select(.metric == "ram_private") | .entity' <out | xargs)" \
		'MicrosoftEdgeUpdate.exe MicrosoftEdgeUi.exe MicrosoftEdgeU StartMenuExperienceHost.exe StartMenuExperienceHost.exe'
}

@test "resolving twice is resolving once" {
	{ service A Run1 1 Dhcp && sample A Run1 svchost.exe 1 1; } | svc-resolve >once
	svc-resolve once | cmp - once
}
