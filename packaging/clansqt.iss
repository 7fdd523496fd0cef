; Inno Setup's description of the Windows installer. build.py passes Version and Frozen.

[Setup]
AppId=clansqt
AppName=clansqt
AppVersion={#Version}
DefaultDirName={autopf}\clansqt
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
InfoBeforeFile={#Frozen}\_internal\LICENCES.txt
SetupIconFile=..\resources\icon.ico
UninstallDisplayIcon={app}\clansqt-gui.exe
OutputBaseFilename=clansqt-{#Version}-windows-setup
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Frozen}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\clansqt"; Filename: "{app}\clansqt-gui.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.clans"; ValueType: string; ValueData: "clansqt.map"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\clansqt.map"; ValueType: string; ValueData: "CLANS map"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\clansqt.map\DefaultIcon"; ValueType: string; ValueData: "{app}\clansqt-gui.exe,0"
Root: HKA; Subkey: "Software\Classes\clansqt.map\shell\open\command"; ValueType: string; ValueData: """{app}\clansqt-gui.exe"" ""%1"""

[Run]
Filename: "{app}\clansqt-gui.exe"; Description: "Start clansqt"; Flags: nowait postinstall skipifsilent
