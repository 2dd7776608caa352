#include "support/study_catalog.h"

#include "base/mem.h"

#define SYSTEM32 "C:\\Windows\\System32\\"
#define DATA "C:\\ProgramData\\Microsoft\\"
#define APPS "C:\\Program Files\\"

/* Tuning removes some programs and trims others. dwm.exe is the one regression. Wherever the
 * factor is 1, any difference is noise. */
/* clang-format off */
const struct study_program study_programs[] = {
	{ "System", PHASE_PRE_SESSION, 1, 820, 46, 0.2, 40, .04, 1, 0, "C:\\$LogFile" },
	{ "Registry", PHASE_PRE_SESSION, 1, 14, 3, 9, 0, .2, 1, 0, SYSTEM32 "config\\SOFTWARE" },
	{ "smss.exe", PHASE_SESSION, 1, 2, 0, 0.3, 0, .2, 1, 0, NULL },
	{ "csrss.exe", PHASE_SESSION, 2, 150, 0, 2.6, 0, .07, 1, 0, NULL },
	{ "wininit.exe", PHASE_SESSION, 1, 3, 0, 1.1, 0, .2, 1, 0, NULL },
	{ "winlogon.exe", PHASE_WINLOGON, 1, 9, 0, 1.8, 0, .15, 1, 0, NULL },
	{ "services.exe", PHASE_WINLOGON, 1, 120, 0.6, 4.9, 0, .08, 1, 0, NULL },
	{ "lsass.exe", PHASE_WINLOGON, 1, 135, 0.9, 7.2, 22, .09, 1, 0, NULL },
	{ "fontdrvhost.exe", PHASE_WINLOGON, 2, 12, 1.4, 3.4, 0, .2, 1, 0, "C:\\Windows\\Fonts\\segoeui.ttf" },
	{ "dwm.exe", PHASE_WINLOGON, 1, 640, 0.8, 58, 0, .025, 1.65, 0, NULL },
	{ "+BrokerInfrastructure,DcomLaunch,PlugPlay,Power", PHASE_WINLOGON, 1, 190, 0.7, 10, 0, .07, 1, 0, NULL },
	{ "+RpcEptMapper,RpcSs", PHASE_WINLOGON, 1, 160, 0, 7.5, 0, .06, 1, 0, NULL },
	{ "+BFE,mpssvc", PHASE_WINLOGON, 1, 64, 0.3, 9.1, 0, .1, 1, 0, NULL },
	{ "+EventLog", PHASE_WINLOGON, 1, 88, 5.5, 13, 0, .1, 1, 0, SYSTEM32 "winevt\\Logs\\System.evtx" },
	{ "+Dhcp", PHASE_WINLOGON, 1, 18, 0, 2.2, 3, .15, 1, TRAIT_SPLIT, NULL },
	{ "+Dnscache", PHASE_WINLOGON, 1, 105, 0, 3.1, 48, .1, 1, TRAIT_SPLIT, NULL },
	{ "+NlaSvc", PHASE_WINLOGON, 1, 37, 0, 4, 6, .12, 1, TRAIT_SPLIT, NULL },
	{ "+Dhcp,Dnscache,NlaSvc", PHASE_WINLOGON, 1, 160, 0, 6.4, 57, .08, 1, TRAIT_MERGED, NULL },
	{ "+Schedule", PHASE_WINLOGON, 1, 72, 1.1, 5.6, 0, .12, 1, TRAIT_SPLIT, NULL },
	{ "+Winmgmt", PHASE_WINLOGON, 1, 230, 4.2, 11, 0, .09, 1, TRAIT_SPLIT, SYSTEM32 "wbem\\Repository\\OBJECTS.DATA" },
	{ "+Themes", PHASE_WINLOGON, 1, 5, 0, 1.2, 0, .2, 1, TRAIT_SPLIT, NULL },
	{ "+ProfSvc", PHASE_WINLOGON, 1, 8, 0, 2.1, 0, .2, 1, TRAIT_SPLIT, NULL },
	{ "+ProfSvc,Schedule,Themes,Winmgmt", PHASE_WINLOGON, 1, 315, 5.3, 16, 0, .07, 1, TRAIT_MERGED, SYSTEM32 "wbem\\Repository\\OBJECTS.DATA" },
	{ "+SysMain", PHASE_WINLOGON, 1, 540, 38, 52, 0, .06, 0, 0, "C:\\Windows\\Prefetch\\ResPriStaticDb.ebd" },
	{ "+DiagTrack", PHASE_WINLOGON, 1, 330, 12, 21, 410, .08, 0, 0, DATA "Diagnosis\\EventStore.db" },
	{ "+DPS", PHASE_WINLOGON, 1, 125, 3.6, 17, 0, .1, 0, 0, SYSTEM32 "sru\\SRUDB.dat" },
	{ "+Audiosrv", PHASE_WINLOGON, 1, 31, 0, 3.2, 0, .15, 1, 0, NULL },
	{ "+CryptSvc", PHASE_WINLOGON, 1, 58, 2.7, 4.4, 35, .25, 1, 0, SYSTEM32 "catroot2\\edb.log" },
	{ "+StateRepository", PHASE_WINLOGON, 1, 110, 3.3, 8.3, 0, .15, 1, 0, DATA "Windows\\AppRepository\\StateRepository-Machine.srd" },
	{ "spoolsv.exe", PHASE_WINLOGON, 1, 11, 0.4, 5.2, 0, .2, 0, 0, NULL },
	{ "MsMpEng.exe", PHASE_WINLOGON, 1, 1850, 96, 196, 130, .04, .45, 0, DATA "Windows Defender\\Definition Updates\\mpavbase.vdm" },
	{ "WmiPrvSE.exe", PHASE_WINLOGON, 2, 270, 1.2, 14, 0, .22, 1, 0, NULL },
	{ "sihost.exe", PHASE_WINLOGON, 1, 42, 0.3, 5.8, 0, .12, 1, 0, NULL },
	{ "+CDPUserSvc", PHASE_WINLOGON, 1, 49, 0.9, 6.1, 18, .15, 0, TRAIT_PER_USER, NULL },
	{ "+WpnUserService", PHASE_WINLOGON, 1, 33, 0.7, 6.8, 12, .15, 1, TRAIT_PER_USER, NULL },
	{ "explorer.exe", PHASE_EXPLORER, 1, 710, 14, 74, 26, .06, 1, TRAIT_WINDOW, SYSTEM32 "shell32.dll" },
	{ "ctfmon.exe", PHASE_EXPLORER, 1, 46, 0.2, 4.1, 0, .12, 1, 0, NULL },
	{ "StartMenuExperienceHost.exe", PHASE_EXPLORER, 1, 140, 5.8, 38, 0, .12, 1, TRAIT_WINDOW, SYSTEM32 "Windows.UI.Xaml.dll" },
	{ "ShellExperienceHost.exe", PHASE_EXPLORER, 1, 61, 2.2, 19, 0, .18, 1, 0, SYSTEM32 "Windows.UI.Xaml.dll" },
	{ "SearchHost.exe", PHASE_EXPLORER, 1, 290, 11, 104, 260, .05, .4, TRAIT_WINDOW, SYSTEM32 "edgehtml.dll" },
	{ "RuntimeBroker.exe", PHASE_EXPLORER, 3, 96, 1.5, 15, 0, .16, 1, 0, NULL },
	{ "SearchIndexer.exe", PHASE_POST_BOOT, 1, 610, 57, 31, 0, .07, 0, 0, DATA "Search\\Data\\Applications\\Windows\\Windows.db" },
	{ "Widgets.exe", PHASE_POST_BOOT, 1, 115, 3.1, 12, 95, .1, 0, 0, NULL },
	{ "msedgewebview2.exe", PHASE_POST_BOOT, 4, 480, 21, 148, 1900, .05, .3, 0, APPS "Microsoft\\EdgeWebView\\msedge.dll" },
	{ "OneDrive.exe", PHASE_POST_BOOT, 1, 360, 17, 49, 1250, .09, 0, TRAIT_WINDOW, APPS "Microsoft OneDrive\\SyncEngine.dll" },
	{ "PhoneExperienceHost.exe", PHASE_POST_BOOT, 1, 84, 6.4, 41, 30, .12, 0, TRAIT_DOTNET, NULL },
	{ "SecurityHealthService.exe", PHASE_POST_BOOT, 1, 27, 0.5, 4.6, 0, .2, 1, 0, NULL },
	{ "SecurityHealthSystray.exe", PHASE_POST_BOOT, 1, 6, 0, 1.7, 0, .2, 1, 0, NULL },
	{ "NisSrv.exe", PHASE_POST_BOOT, 1, 39, 0.8, 4.3, 0, .15, 1, 0, NULL },
	{ "TextInputHost.exe", PHASE_POST_BOOT, 1, 35, 1.6, 23, 0, .15, 1, 0, NULL },
	{ "audiodg.exe", PHASE_POST_BOOT, 1, 77, 0, 6.6, 0, .1, 1, 0, NULL },
	{ "dllhost.exe", PHASE_POST_BOOT, 2, 24, 1.9, 7.4, 0, .25, 1, 0, NULL },
	{ "+UsoSvc,wuauserv", PHASE_POST_BOOT, 1, 210, 15, 18, 2700, .35, 1, 0, "C:\\Windows\\SoftwareDistribution\\DataStore\\DataStore.edb" },
	{ "wpr.exe", PHASE_POST_BOOT, 1, 95, 0.5, 6.2, 0, .08, 1, 0, NULL },
	{ "taskhostw.exe", PHASE_POST_BOOT, 2, 67, 2.4, 8.8, 0, .3, 1, TRAIT_TRANSIENT, NULL },
	{ "backgroundTaskHost.exe", PHASE_POST_BOOT, 3, 90, 2.9, 13, 70, .3, 1, TRAIT_TRANSIENT, NULL },
	{ "CompatTelRunner.exe", PHASE_POST_BOOT, 1, 420, 29, 16, 85, .12, 0, TRAIT_TRANSIENT, "C:\\Windows\\appcompat\\Programs\\Amcache.hve" },
	{ "conhost.exe", PHASE_POST_BOOT, 2, 21, 0, 10, 0, .2, 1, TRAIT_TRANSIENT, NULL },
	{ "cmd.exe", PHASE_POST_BOOT, 1, 8, 0, 2, 0, .2, 1, TRAIT_TRANSIENT, NULL },
	{ "powershell.exe", PHASE_POST_BOOT, 1, 255, 7.7, 44, 0, .07, 1, TRAIT_APP | TRAIT_DOTNET, NULL },
	{ "msedge.exe", PHASE_POST_BOOT, 5, 1320, 33, 305, 5200, .08, 1, TRAIT_APP | TRAIT_WINDOW, APPS "Microsoft\\Edge\\msedge.dll" },
	{ "Notepad.exe", PHASE_POST_BOOT, 1, 74, 2.1, 27, 0, .1, 1, TRAIT_APP | TRAIT_WINDOW, NULL },
};

const struct study_scenario study_scenarios[STUDY_MAX_SCENARIOS] = {
	{ "Stock", "Stock", 0, false },
	{ "Tuned", "Tuned", 1, true },
	{ "Light", "Lightly tuned", .3, false },
	{ "Merged", "Shared service hosts", 0, true },
	{ "Office", "Office image", .5, false },
	{ "Gaming", "Gaming image", .9, true },
	{ "Kiosk", "Kiosk image", 1, false },
	{ "Vendor", "Vendor image", .1, false },
	{ "Laptop", "Laptop image", .6, true },
	{ "Studio", "Studio image", .7, false },
	{ "School", "School image", .4, true },
	{ "Lab", "Lab image", .8, false },
};

const struct study_cost study_drivers[STUDY_DRIVERS] = {
	{ "dxgkrnl.sys", 148, .05, 1 },
	{ "ntoskrnl.exe", 96, .05, 1 },
	{ "hal.dll", 71, .02, 1 },
	{ "storport.sys", 54, .05, .55 },
	{ "ndis.sys", 39, .12, 1 },
	{ "tcpip.sys", 27, .12, 1 },
	{ "Wdf01000.sys", 18, .1, 1 },
	{ "HDAudBus.sys", 7, .1, 1 },
};

const struct study_cost study_phases[STUDY_PHASES] = {
	{ "Pre Session Init", 2300, .03, 1 },
	{ "Session Init", 3900, .04, 1 },
	{ "Winlogon Init", 5600, .03, .78 },
	{ "Explorer Init", 3100, .08, 1 },
	{ "Post Boot", 24500, .025, .76 },
};

/* Process Private is the sum of the processes. */
const struct study_cost study_uses[STUDY_USES] = {
	{ "Process Private", 0, 0, 1 },
	{ "Mapped File", 470, .03, .8 },
	{ "Shareable", 118, .05, 1 },
	{ "Page Table", 52, .02, .82 },
	{ "Paged Pool", 164, .03, 1 },
	{ "Nonpaged Pool", 139, .02, 1 },
	{ "System PTE", 61, .03, 1 },
	{ "Session Private", 24, .04, 1 },
	{ "Metafile", 88, .06, .7 },
	{ "AWE", 0, 0, 1 },
	{ "Driver Locked", 21, .02, 1 },
	{ "Kernel Stack", 29, .03, .8 },
	{ "Unused", 0, 0, 1 },
	{ "Large Page", 0, 0, 1 },
};
/* clang-format on */

const size_t study_program_count = COUNT_OF(study_programs);

const char *const study_list_names[RMPW_LISTS] = {
	"Zeroed", "Free", "Standby", "Modified", "ModifiedNoWrite", "Bad", "Active", "Transition",
};

const char *const study_long_names[STUDY_ODD_NAMES] = {
	"Example.Enterprise.Endpoint.Protection.RealTimeScanning.BackgroundWorker.Host.x64.First",
	"Example.Enterprise.Endpoint.Protection.RealTimeScanning.BackgroundWorker.Host.x64.Second",
	"Windows 11 Enterprise with every optional feature, all vendor tools and the March updates",
	"WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
	"非常に長い名前を持つバックグラウンド更新サービスのホストプロセスその一",
	"Example.Common.Communication.DynamicServices.OutOfProcess.Container.Host",
};

const char *const study_hostile_names[STUDY_ODD_NAMES] = {
	"</script><script>alert(1)</script>&amp;",
	"=1+2 \"double\", 'single'",
	"`echo tick` $(echo dollar) @macro",
	"two\nlines",
	"測試 テスト 시험",
	"a_b^c {/Bold d} \\n %s %n",
};
