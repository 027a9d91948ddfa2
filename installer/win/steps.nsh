; The parts of setup.nsi that deal with files, processes and PATH.
!include TextFunc.nsh

!define ERROR_ALREADY_EXISTS 183
; A virus scanner holds a new or a changed file for a moment.
!define TRIES 15
!define PAUSE_MS 200

Var ProgramAside
Var CompanionAside

!macro Tell code message
    MessageBox MB_OK|MB_ICONEXCLAMATION "${message}" /SD IDOK
    SetErrorLevel ${code}
!macroend

!macro Fail code message
    !insertmacro Tell ${code} "${message}"
    Abort
!macroend

!macro RunAlone
    System::Call 'kernel32::CreateMutexW(p 0, i 0, w "wslcuda-setup") p ?e'
    Pop $0
    ${If} $0 = ${ERROR_ALREADY_EXISTS}
        !insertmacro Fail ${EXIT_BUSY} "$(BUSY)"
    ${EndIf}
!macroend

; Leaves the helper's exit code in $0.
!macro EditPath verb
    InitPluginsDir
    File "/oname=$PLUGINSDIR\user_path.exe" "${PATH_HELPER}"
    ClearErrors
    ExecWait '"$PLUGINSDIR\user_path.exe" ${verb} "$INSTDIR"' $0
    ${IfThen} ${Errors} ${|} StrCpy $0 "not started" ${|}
!macroend

; Removes what an install has recorded, and no folder that holds anything else.
!macro RemoveListedFiles
    ClearErrors
    FileOpen $0 "${INSTALLED_LIST}" r
    ${IfNot} ${Errors}
        ${Do}
            FileRead $0 $1
            ${TrimNewLines} $1 $1
            ${IfThen} $1 == "" ${|} ${ExitDo} ${|}
            Delete "$INSTDIR\$1"
            RMDir "$INSTDIR\$1"
        ${Loop}
        FileClose $0
        Delete "${INSTALLED_LIST}"
    ${EndIf}
!macroend

; Sets the error flag if the command fails every time.
!macro Patiently command
    ${For} $R0 1 ${TRIES}
        ClearErrors
        ${command}
        ${IfNotThen} ${Errors} ${|} ${ExitFor} ${|}
        Sleep ${PAUSE_MS}
        SetErrors
    ${Next}
!macroend

; A program that runs, or that another holds, cannot be opened for writing.
!macro RequireUnused name
    ${If} ${FileExists} "$INSTDIR\${name}"
        SetFileAttributes "$INSTDIR\${name}" NORMAL
        !insertmacro Patiently 'FileOpen $0 "$INSTDIR\${name}" a'
        ${IfNot} ${Errors}
            FileClose $0
        ${Else}
            !insertmacro Fail ${EXIT_IN_USE} "$(IN_USE)"
        ${EndIf}
    ${EndIf}
!macroend

; Moves a program out of the way, which works while it runs, and the new one into its place.
!macro Swap name aside
    GetTempFileName ${aside} "${WORK}"
    Delete ${aside}
    ${If} ${FileExists} "$INSTDIR\${name}"
        !insertmacro Patiently 'Rename "$INSTDIR\${name}" ${aside}'
        IfErrors take_back
    ${EndIf}
    !insertmacro Patiently 'Rename "${WORK}\${name}" "$INSTDIR\${name}"'
    IfErrors take_back
!macroend

!macro SwapBack name aside
    ${IfNot} ${FileExists} "${WORK}\${name}"
        Rename "$INSTDIR\${name}" "${WORK}\${name}"
    ${EndIf}
    ${If} ${aside} != ""
        Rename ${aside} "$INSTDIR\${name}"
    ${EndIf}
!macroend

; Afterwards both programs are new, or both are as they were.
Function ReplacePrograms
    !insertmacro Swap wslcuda.exe $ProgramAside
    !insertmacro Swap wslcuda $CompanionAside
    Return
take_back:
    !insertmacro SwapBack wslcuda.exe $ProgramAside
    !insertmacro SwapBack wslcuda $CompanionAside
    RMDir /r "${WORK}"
    !insertmacro Fail ${EXIT_IN_USE} "$(IN_USE)"
FunctionEnd

; A folder named with /D= may hold the user's own README.md, or another program's uninstall.exe.
Function RefuseFullFolder
    FindFirst $0 $1 "$INSTDIR\*"
    ${DoWhile} $1 != ""
        ${If} $1 != "."
        ${AndIf} $1 != ".."
            !insertmacro Fail ${EXIT_WRONG_FOLDER} "$(FOLDER_IS_FULL)"
        ${EndIf}
        FindNext $0 $1
    ${Loop}
    FindClose $0
FunctionEnd
