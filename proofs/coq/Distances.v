(** Any info-gap model of the prior: its robustness, and its opportuneness. *)

Require Import Infogap.Tactics Infogap.Supremum Infogap.Errors Infogap.Examples Infogap.Optimum.

Section Distance.
  Context {d : R -> R} {δ : R -> R -> R} {P : R} (is_distance : distance d δ P).

  Lemma further_is_further s y : 0 < y <= s /\ s <= P \/ P <= s <= y /\ y < 1 -> d s <= d y.
  Proof.
    destruct is_distance as (_ & grows & _).
    intros further.
    destruct (Req_dec s y) as [-> | differs]; [lra |].
    apply Rlt_le, grows; lra.
  Qed.

  Lemma distance_nonnegative Q : 0 < Q < 1 -> 0 <= d Q.
  Proof.
    intros is_prior.
    rewrite <- (proj1 is_distance).
    apply further_is_further; lra.
  Qed.

  Lemma under_at_least {c a b} α :
    0 <= α -> (forall Q, 0 < Q < 1 /\ d Q <= α -> risk Q a b <= c) ->
    (Finite α <= robustness_under d c a b)%ext.
  Proof.
    intros nonnegative meets.
    apply Lub_Rbar_correct.
    now right.
  Qed.

  Lemma under_at_most {c a b} bound :
    0 <= bound -> (forall α, bound < α -> exists Q, (0 < Q < 1 /\ d Q <= α) /\ c < risk Q a b) ->
    (robustness_under d c a b <= Finite bound)%ext.
  Proof.
    intros nonnegative fails_beyond.
    apply Lub_Rbar_correct.
    intros α [-> | [_ meets]]; [exact nonnegative |].
    apply Rnot_lt_le.
    intros (Q & is_allowed%meets & failing)%fails_beyond.
    unfold risk in failing.
    lra.
  Qed.

  Lemma stops_under {c a b} Q : 0 < Q < 1 -> c < risk Q a b -> (robustness_under d c a b <= Finite (d Q))%ext.
  Proof.
    intros is_prior failing.
    apply under_at_most; [now apply distance_nonnegative |].
    intros α beyond.
    exists Q.
    lra.
  Qed.

  (** d(Q) allows no prior past Q, and by continuity every larger horizon allows one. *)
  Lemma reach_under {c a b} Q :
    0 < Q < 1 -> risk Q a b = c -> (Q <= P /\ a < b) \/ (P <= Q /\ b < a) ->
    robustness_under d c a b = Finite (d Q).
  Proof.
    unfold risk.
    intros is_prior tight uphill.
    pose proof (distance_nonnegative Q is_prior) as nonnegative.
    destruct is_distance as (_ & grows & continuous).
    apply Rbar_le_antisym.
    - apply under_at_most; [exact nonnegative |].
      intros α beyond.
      destruct (continuous Q (α - d Q)) as [positive close]; [lra |].
      assert (exists h, 0 < h < δ Q (α - d Q) /\ h < Q < 1 - h) as (h & stride).
      { exists (Rmin (δ Q (α - d Q)) (Rmin Q (1 - Q)) / 2).
        cases. }
      clear grows continuous.
      destruct uphill; [exists (Q - h); specialize (close (Q - h)) | exists (Q + h); specialize
        (close (Q + h))];
        (split; [cases | unfold risk; clear close; nra]).
    - apply under_at_least; [exact nonnegative |].
      intros P1 is_allowed.
      specialize (grows Q P1).
      assert (side : (a < b /\ Q <= P1) \/ (b < a /\ P1 <= Q)) by lra.
      clear - tight side.
      unfold risk.
      destruct side; nra.
  Qed.
End Distance.

Theorem any_model_holds : any_model_statement.
Proof.
  intros ε1 ε2 d δ P εc θ prior is_distance.
  change (nominal ε1 ε2 P θ) with (risk P (ε1 θ) (ε2 θ)).
  generalize (ε1 θ) (ε2 θ).
  intros a b.
  split; [unfold risk; intros demand; cases; nra |].
  unfold is_less, is_at_most.
  destruct Rlt_dec as [too_low | met]; [| destruct Rle_dec as [both_meet | not_both]].
  - apply Rbar_le_antisym; [| now apply Lub_Rbar_correct; left].
    rewrite <- (proj1 is_distance).
    now apply (stops_under is_distance).
  - apply unbounded.
    intros α nonnegative.
    apply under_at_least; [exact nonnegative |].
    intros Q [is_prior _].
    unfold risk.
    cases; nra.
  - unfold risk in met.
    assert (differ : a - b <> 0) by (cases; nra).
    destruct (name_quotient (εc - b) (a - b) differ) as (Q & -> & tight).
    apply (reach_under is_distance); unfold risk; [cases; split; nra | lra |].
    destruct (Rlt_dec a b); [left | right]; split; nra.
Qed.

Theorem any_model_threshold_holds : any_model_threshold_statement.
Proof.
  intros S p1 p2 ε1 ε2 d δ P λ1 λ2 εc t α θb θrs prior ? ? ? ? ? bayes optimum value is_distance t_in.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl [limiting _]].
  destruct (optimum_is_root pair prior bayes limiting optimum value)
    as (Q & _ & [at_θrs on_target uphill] & _).
  pose proof (stationary_prior pair at_θrs) as is_prior.
  destruct (Req_dec t θrs) as [-> | differs]; [apply Rbar_le_refl |].
  rewrite (reach_under is_distance Q is_prior on_target) by (unfold Supremum.uphill in uphill; lra).
  apply (stops_under is_distance Q is_prior).
  rewrite <- on_target.
  exact (valley pair at_θrs t_in differs).
Qed.

Theorem opportuneness_holds : opportuneness_statement.
Proof.
  intros ε1 ε2 d δ P εc Q α θ prior is_distance horizon.
  unfold possible, nominal, error.
  parts.
  - intros met.
    exists P.
    rewrite (proj1 is_distance).
    lra.
  - intros (is_prior & tight & windfall).
    split; [| intros near; exists Q; lra].
    intros (P1 & other_prior & near & reached).
    enough (d Q <= d P1) by lra.
    apply (further_is_further is_distance).
    destruct (Rlt_dec (ε1 θ) (ε2 θ)); [right | left].
    + parts; nra.
    + assert (ε2 θ < ε1 θ) by (destruct (Req_dec (ε1 θ) (ε2 θ)) as [same |]; [rewrite same in * |]; lra).
      parts; nra.
  - intros too_low (P1 & is_prior & _ & reached).
    cases; nra.
Qed.

(** The error of t is above the windfall at P, and not below it at Q. *)
Theorem opportune_threshold_holds : opportune_threshold_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc P1 Q t z θb prior ? ? ? ? ? bayes
    (windfall & z_in & balance & tight) [t_in nearer].
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  assert (at_z : stationary S p1 p2 λ1 λ2 z Q) by (split; [exact z_in | lra]).
  split.
  - rewrite (eq8_at_its_prior (ε1 := ε1) (ε2 := ε2) at_z), tight.
    ring.
  - pose proof (proj2 bayes t t_in) as at_P.
    pose proof (proj2 (stationary_is_bayes pair at_z) t t_in) as at_Q.
    rewrite tight in at_Q.
    assert (above : εc < error ε1 ε2 t P) by (unfold nominal in windfall; lra).
    clear - above at_Q nearer.
    unfold error in *.
    destruct nearer, (Rtotal_order (ε1 t) (ε2 t)) as [| [|]]; nra.
Qed.

(** * Witnesses *)

Definition apart Q := Rabs (Q - 4 / 5).

Lemma apart_is_a_distance : distance apart (fun _ z => z) (4 / 5).
Proof.
  unfold distance, apart.
  parts; intros; parts; intros; cases; lra.
Qed.

Theorem any_model_witness : any_model_possible.
Proof.
  exists apart, (fun _ z => z), (4 / 5).
  split; [lra | exact apart_is_a_distance].
Qed.

Theorem any_model_threshold_witness : any_model_threshold_possible.
Proof.
  in_the_ramps.
  exists apart, (fun _ z => z), (4 / 5), (1 / 2), (1 / 2), (3 / 25), (7 / 10), (1 / 4), (4 / 5), (3 / 5).
  confirm; [exact ramps_optimum | exact Ramps.robustness_below | exact apart_is_a_distance].
Qed.

Theorem opportuneness_witness : opportuneness_possible.
Proof.
  exists apart, (fun _ z => z), (4 / 5), 1.
  parts; try lra.
  exact apart_is_a_distance.
Qed.

Theorem opportune_threshold_witness : opportune_threshold_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (9 / 200), (17 / 20), (9 / 10), (7 / 10), (9 / 10), (4 / 5).
  confirm.
Qed.
