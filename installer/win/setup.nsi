; The setup program. package.py defines VERSION, DESCRIPTION, SIZE_KB, ICON, OUTPUT, PATH_HELPER,
; FILES (the portable folder) and LISTING (its names other than the programs, folders last).
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
AllowSkipFiles off
SetDateSave off

!include LogicLib.nsh
!include MUI2.nsh

!define USUAL_FOLDER "$LOCALAPPDATA\Programs\wslcuda"
!define APPS_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\wslcuda"
!define SHORTCUT "$SMPROGRAMS\wslcuda.lnk"
!define INSTALLED_LIST "$INSTDIR\installed.txt"
; Beside the programs, since a running program can be renamed only within its drive.
!define WORK "$INSTDIR\wslcuda-setup.tmp"

; NSIS itself exits with 1 when cancelled, and with 2 when a file cannot be written.
!define EXIT_IN_USE 3
!define EXIT_PATH_UNCHANGED 4
!define EXIT_BUSY 5
!define EXIT_WRONG_FOLDER 6

; From user_path.c.
!define PATH_CHANGED 0
!define PATH_NO_NEED 10
!define PATH_TOO_LONG 11
!define PATH_UNFIT_FOLDER 12

Name wslcuda
OutFile "${OUTPUT}"
InstallDir "${USUAL_FOLDER}"
InstallDirRegKey HKCU "${APPS_KEY}" InstallLocation
BrandingText "wslcuda ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "$(WELCOME)"
!define MUI_FINISHPAGE_TEXT "$(FINISHED)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "$(SHOW_STATUS)"
!define MUI_FINISHPAGE_RUN_FUNCTION ShowStatus
!define MUI_FINISHPAGE_NOREBOOTSUPPORT
!define MUI_PAGE_CUSTOMFUNCTION_SHOW ShowAmpersands
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WHAT_STAYS)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!include messages.nsh
!include steps.nsh

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName wslcuda
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "wslcuda setup"
VIAddVersionKey /LANG=0 LegalCopyright ""

Function .onInit
    !insertmacro RunAlone
    ReadRegStr $0 HKCU "${APPS_KEY}" InstallLocation
    ${If} $0 == $INSTDIR
        Return
    ${ElseIf} $0 != ""
    ${AndIf} ${FileExists} "$0\wslcuda.exe"
        !insertmacro Fail ${EXIT_WRONG_FOLDER} "$(INSTALLED_ELSEWHERE)"
    ${ElseIf} $INSTDIR != "${USUAL_FOLDER}"
        Call RefuseFullFolder
    ${ElseIf} $LOCALAPPDATA == ""
        !insertmacro Fail ${EXIT_WRONG_FOLDER} "$(NO_FOLDER)"
    ${EndIf}
FunctionEnd

; A label would take an & in the user's name for the mark of a key.
Function ShowAmpersands
    ${NSD_AddStyle} $mui.WelcomePage.Text ${SS_NOPREFIX}
FunctionEnd

Function ShowStatus
    SetOutPath $PROFILE
    ExecShell open "$INSTDIR\wslcuda.exe" "" SW_SHOWNORMAL
FunctionEnd

Function AddToApps
    WriteRegStr HKCU "${APPS_KEY}" DisplayName wslcuda
    WriteRegStr HKCU "${APPS_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APPS_KEY}" DisplayIcon "$INSTDIR\wslcuda.exe"
    WriteRegStr HKCU "${APPS_KEY}" Publisher wslcuda
    WriteRegStr HKCU "${APPS_KEY}" Comments "${DESCRIPTION}"
    WriteRegStr HKCU "${APPS_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${APPS_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${APPS_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${APPS_KEY}" EstimatedSize ${SIZE_KB}
    WriteRegDWORD HKCU "${APPS_KEY}" NoModify 1
    WriteRegDWORD HKCU "${APPS_KEY}" NoRepair 1
FunctionEnd

Section
    ; Earlier upgrades leave the programs here that were running then.
    RMDir /r "${WORK}"
    SetOutPath "${WORK}"
    File "${FILES}/wslcuda.exe" "${FILES}/wslcuda"
    SetOutPath $INSTDIR
    Call ReplacePrograms
    RMDir /r "${WORK}"

    ; The record comes first, so that an install that stops half way can be removed.
    !insertmacro RemoveListedFiles
    File "/oname=${INSTALLED_LIST}" "${LISTING}"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    Call AddToApps
    File /r /x wslcuda.exe /x wslcuda "${FILES}/*"
    SetOutPath $PROFILE
    CreateShortcut "${SHORTCUT}" "$INSTDIR\wslcuda.exe"

    !insertmacro EditPath add
    ${If} $0 == ${PATH_CHANGED}
        WriteRegDWORD HKCU "${APPS_KEY}" AddedToPath 1
    ${ElseIf} $0 == ${PATH_TOO_LONG}
        !insertmacro Tell ${EXIT_PATH_UNCHANGED} "$(PATH_IS_FULL)"
    ${ElseIf} $0 == ${PATH_UNFIT_FOLDER}
        !insertmacro Tell ${EXIT_PATH_UNCHANGED} "$(FOLDER_IS_UNFIT)"
    ${ElseIf} $0 != ${PATH_NO_NEED}
        !insertmacro Tell ${EXIT_PATH_UNCHANGED} "$(PATH_NOT_ADDED)"
    ${EndIf}
SectionEnd

Function un.onInit
    !insertmacro RunAlone
    ; Else a copy of the uninstaller would empty the folder that it lies in.
    ReadRegStr $0 HKCU "${APPS_KEY}" InstallLocation
    ${If} $0 != ""
        StrCpy $INSTDIR $0
    ${EndIf}
FunctionEnd

Section Uninstall
    !insertmacro RequireUnused wslcuda.exe
    !insertmacro RequireUnused wslcuda
    Delete "$INSTDIR\wslcuda.exe"
    Delete "$INSTDIR\wslcuda"
    RMDir /r "${WORK}"
    !insertmacro RemoveListedFiles
    Delete "${SHORTCUT}"

    ; An entry that the user made stays.
    ReadRegDWORD $0 HKCU "${APPS_KEY}" AddedToPath
    ${If} $0 == 1
        !insertmacro EditPath remove
        ${If} $0 != ${PATH_CHANGED}
        ${AndIf} $0 != ${PATH_NO_NEED}
            !insertmacro Tell ${EXIT_PATH_UNCHANGED} "$(PATH_NOT_REMOVED)"
        ${EndIf}
    ${EndIf}
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    DeleteRegKey HKCU "${APPS_KEY}"
SectionEnd
